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

# Fill these in. They cannot be variables of the repository, which a pull request from a fork does not get.
env:
  RAILCART_GIT: "" # the address of Railcart's git repository
  RAILCART_REV: "" # the tag or commit to build with

concurrency:
  group: collection-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # A pull request from a fork gets a token that can only read, whatever this says.
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/railcart
          key: railcart-${{ runner.os }}-${{ env.RAILCART_REV }}

      - name: Install Railcart
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${RAILCART_GIT:?Fill this in at the top of .github/workflows/collection.yml}"
          : "${RAILCART_REV:?Fill this in at the top of .github/workflows/collection.yml}"
          cargo install --locked --no-default-features --root ~/railcart --git "$RAILCART_GIT" --rev "$RAILCART_REV" railcart

      - name: Fetch the last build
        run: |
          last=$(git ls-remote origin refs/heads/site)
          if [ -n "$last" ]; then
            git fetch --depth 1 origin refs/heads/site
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
            git config user.name 'github-actions[bot]'
            git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
            git commit --quiet -m "Build $GITHUB_SHA"
            git push origin refs/heads/site
          fi
