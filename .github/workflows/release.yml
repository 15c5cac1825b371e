# Pushing a tag such as v1.2.0 drafts a release with a download for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  CARGO_PROFILE_RELEASE_STRIP: symbols

jobs:
  build:
    strategy:
      matrix:
        include:
          # An older distribution's C library lets the program start on newer ones too.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: macos, runner: macos-latest }
          - { system: windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      # Carts and the web player are embedded, so their line ends must stay as they are.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: matrix.system == 'linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends libasound2 libudev1
          cargo build --locked --release
          cp target/release/railcart railcart
      - if: matrix.system == 'macos'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create -output railcart target/*-apple-darwin/release/railcart
      - if: matrix.system == 'windows'
        env:
          # So that the program needs no Visual C++ runtime.
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --locked --release
          cp target/release/railcart.exe railcart.com
          cargo rustc --locked --release --bin railcart -- --cfg windowed
          cp target/release/railcart.exe railcart.exe
      - name: Play every sample cart to its end
        run: |
          for cart in carts/*/; do
            ./railcart run "$(basename "$cart")" --headless --input "$cart/win.replay" --stats | grep '"won":true'
          done
      - run: .ci/bundle ./railcart${{ matrix.system == 'windows' && '.exe' || '' }} ${{ matrix.system }} downloads
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: downloads

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --title "Railcart $GITHUB_REF_NAME" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
