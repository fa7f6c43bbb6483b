name: Release

on:
  push:
    tags: ["v*"]
  # Started by hand, it builds the archives and packages but does not publish them.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      # So that it runs without the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add "$TARGET"
      - name: Install a C compiler for a static program
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y musl-tools
          echo "TARGET_CC=musl-gcc" >> "$GITHUB_ENV"
      - name: Name the version, which a tag must match
        run: |
          version="v$(cargo pkgid | sed 's/.*[#@]//')"
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but Cargo.toml says $version." >&2
            exit 1
          fi
          echo "VERSION=$version" >> "$GITHUB_ENV"
      - run: python -m pip install --requirement packaging/requirements.txt
      - run: python scripts/build_packages --target "$TARGET" --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Install each package, and try it on the samples
        run: python scripts/check_packages.py dist
      - name: Pack an archive
        run: |
          binary="target/$TARGET/dist/shortfall"
          [ "$RUNNER_OS" != Windows ] || binary="$binary.exe"
          name="shortfall-$VERSION-$TARGET"
          mkdir -p "$name/completions"
          cp -r "$binary" README.md LICENSE-* docs "$name"
          "$binary" man --out "$name/man"
          "$binary" completions bash > "$name/completions/shortfall.bash"
          "$binary" completions fish > "$name/completions/shortfall.fish"
          "$binary" completions powershell > "$name/completions/shortfall.ps1"
          "$binary" completions zsh > "$name/completions/_shortfall"
          tar -czf "dist/$name.tar.gz" "$name"
      - name: Keep one copy of the npm launcher, which is the same everywhere
        if: matrix.target != 'x86_64-unknown-linux-musl'
        run: rm "dist/shortfall-${VERSION#v}.tgz"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  github:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum shortfall* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes shortfall* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Publish the launcher last, once the packages that it needs are there
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=${GITHUB_REF_NAME#v}
          channel=latest
          [[ $version != *-* ]] || channel=next
          for file in shortfall-*-{x64,arm64}-"$version".tgz "shortfall-$version.tgz"; do
            # A job that is run again passes over what it has published.
            npm view "${file%-"$version".tgz}@$version" version > /dev/null 2>&1 ||
              npm publish "./$file" --provenance --access public --tag "$channel"
          done

  pypi:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # PyPI must know this workflow and environment as a trusted publisher of shortfall-cli.
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true
