name: CI

on:
  push: { branches: [main], tags: ["v*"] }
  pull_request:

permissions: { contents: read }

env: { GOTOOLCHAIN: go1.27.3 }

jobs:
  test:
    strategy:
      fail-fast: false
      matrix: { os: [ubuntu-24.04, windows-latest, macos-latest] }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-go@v5
        with: { go-version: 1.27.3 }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - if: runner.os == 'Linux'
        run: |
          # Ubuntu keeps bubblewrap from making the namespaces that the sandbox's tests need.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          pipx install ruff==0.16.9
          .ci/run
      - if: runner.os == 'Linux' # for the real programs that the full tests drive
        uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - if: runner.os == 'Linux'
        run: build/task test:full
      - if: runner.os == 'macOS'
        run: build/task test:go frontend:test build
      - if: runner.os == 'Windows'
        shell: cmd
        run: build\task test:go frontend:test build

  packages:
    # The Linux packages need a C library no older than the one that they were built with,
    # so they are built in the oldest system that they support.
    runs-on: ubuntu-24.04
    container: ubuntu:22.04
    defaults: { run: { shell: bash } }
    timeout-minutes: 60
    steps:
      - name: Add what a runner has and a container lacks
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates curl git python3 xz-utils
          git config --system safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-go@v5
        with: { go-version: 1.27.3 }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - name: Build, and sign a release if there is a certificate
        env:
          CERTIFICATE: ${{ github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE_BASE64 || '' }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            export WINDOWS_CERTIFICATE="$RUNNER_TEMP/certificate.p12"
            base64 --decode <<<"$CERTIFICATE" >"$WINDOWS_CERTIFICATE"
          fi
          build/task package
      - name: Check that the packages still run on glibc 2.35
        run: dpkg --compare-versions "$(dpkg-deb --field build/dist/*.deb Depends | grep -oP 'libc6 \(>= \K[0-9.]+')" le 2.35
      - run: build/task package:test
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: build/dist }

  windows-smoke:
    needs: packages
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-go@v5
        with: { go-version: 1.27.3 }
      - uses: actions/download-artifact@v5
        with: { name: packages, path: dist }
      - run: |
          $env:ARENABRIDGE_SMOKE_SETUP = (Get-Item dist\*-setup.exe -ErrorAction Stop).FullName
          if (-not $env:ARENABRIDGE_SMOKE_SETUP) { throw 'The packages hold no installer.' }
          go test -count 1 -v ./internal/tests/smoke

  release:
    if: github.ref_type == 'tag'
    needs: [test, packages, windows-smoke]
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v5
        with: { name: packages, path: dist }
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
