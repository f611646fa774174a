name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: scripts/test
      # These runners have no GDAL, and no graphics adapter that can be relied on.
      - if: runner.os != 'Linux'
        run: cargo test --release --locked -- --skip gdal_ --skip render --skip viewer::tests --skip viewer::ground_tests

  binary:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      matrix:
        include:
          # The oldest glibc on offer, so that the binary runs on most systems.
          - { os: ubuntu-22.04, system: linux-x86_64, program: terrella }
          - { os: windows-2022, system: windows-x86_64, program: terrella.exe, flags: -Ctarget-feature=+crt-static }
          - { os: macos-15, system: macos-arm64, program: terrella }
    runs-on: ${{ matrix.os }}
    env:
      NAME: terrella-${{ matrix.system }}
      PROGRAM: target/dist/${{ matrix.program }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --profile dist --locked
      - name: Pack it with its licences
        run: |
          mkdir "$NAME" archives
          cp "$PROGRAM" README.md LICENSE-* crates/*/assets/*.LICENSE {.,crates/terrella-maps}/assets/fonts/LICENSE-* "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$NAME.zip" "$NAME"
          else
            tar czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: archives

  release:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" archives/* --clobber
