name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: swift:6.3-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-dependencies make
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: make test

  ios-client:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: xcodebuild build -scheme StubdClient -destination 'generic/platform=iOS Simulator'
