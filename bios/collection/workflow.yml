# Checks each pull request, and publishes each change of `main` to the branch `site`.
# That branch also keeps the last build, so only new and changed carts are built again.
name: Collection

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: collection-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # A pull request from a fork gets a token that can only read, whatever this says.
    permissions:
      contents: write
    env:
      RAILCART_GIT: ${{ vars.RAILCART_GIT }}
      RAILCART_REV: ${{ vars.RAILCART_REV }}
    steps:
      - uses: actions/checkout@v4

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/railcart
          key: railcart-${{ runner.os }}-${{ vars.RAILCART_REV }}

      - name: Install Railcart
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${RAILCART_GIT:?Set this repository variable: see README.md}"
          : "${RAILCART_REV:?Set this repository variable: see README.md}"
          cargo install --locked --no-default-features --root ~/railcart --git "$RAILCART_GIT" --rev "$RAILCART_REV" railcart

      - name: Fetch the last build
        run: |
          if git ls-remote --exit-code --heads origin site; then
            git fetch --depth 1 origin site
            git worktree add -B site "$RUNNER_TEMP/site" FETCH_HEAD
          else
            git worktree add --detach --no-checkout "$RUNNER_TEMP/site"
            git -C "$RUNNER_TEMP/site" symbolic-ref HEAD refs/heads/site
          fi

      - name: Check, test-run and build
        run: |
          ~/railcart/bin/railcart collection build . -o "$RUNNER_TEMP/site"

      - name: Publish
        if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
        run: |
          cd "$RUNNER_TEMP/site"
          touch .nojekyll
          git add --all
          if ! git diff --cached --quiet; then
            git -c user.name=Railcart -c user.email=railcart@users.noreply.github.com commit --quiet -m "Build $GITHUB_SHA"
            git push origin site
          fi
