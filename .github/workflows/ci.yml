name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  run:
    name: ${{ matrix.script }} on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        script: [test, 'test:install', package]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Install shells and the sandbox's programs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq xvfb zsh fish bubblewrap socat
          # Chromium's sandbox and bubblewrap need user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install fish
        if: runner.os == 'macOS' && matrix.script == 'test'
        run: brew install fish
      - run: npm run ${{ matrix.script }}
      - uses: actions/upload-artifact@v4
        if: matrix.script == 'package'
        with:
          name: belay-${{ runner.os }}
          path: dist/belay-*
          if-no-files-found: error
          compression-level: 0
      - uses: actions/upload-artifact@v4
        if: failure() && matrix.script != 'package'
        with:
          name: results-${{ runner.os }}-${{ strategy.job-index }}
          path: test-results
          if-no-files-found: ignore
