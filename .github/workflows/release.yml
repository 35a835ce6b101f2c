# On a tag such as v0.2.0, builds the wheels, the plain programs and the playground, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The Linux programs are linked with the system's C library, so they are built on the oldest runners.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - name: Keep the line ends of the bundled games
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup default stable
      - name: Build the program
        env:
          ARCHIVE: cgl-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          cargo install --locked --path . --root program
          [ "$(program/bin/cgl --version)" = "cgl ${GITHUB_REF_NAME#v}" ] || { echo "The tag is not the version."; exit 1; }
          mkdir dist "$ARCHIVE"
          cp program/bin/* LICENSE-* README.md "$ARCHIVE"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$ARCHIVE.zip" "$ARCHIVE"; else tar czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"; fi
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          cgl analyze maya
          python -c 'import cgl; assert cgl.load("wythoff").grid()[3, 5] == 0'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  playground:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: npm ci
      - run: npm run playground:build
      - run: mkdir dist && cp web/dist/index.html "dist/cgl-$GITHUB_REF_NAME-playground.html"
      - uses: actions/upload-artifact@v4
        with:
          name: playground
          path: dist

  release:
    needs: [native, playground]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "cgl $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
