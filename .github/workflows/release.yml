# A tag such as 1.2.0 publishes the archives and the image. CONTRIBUTING.md says what to set up first.
name: Release

on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

env:
  IMAGE: ${{ vars.IMAGE }}

jobs:
  tag:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version
        run: grep -F "version = \"$GITHUB_REF_NAME\"" Sources/StubdServer/Release.swift
      - name: The variable IMAGE is set
        run: test -n "$IMAGE"

  test:
    needs: tag
    uses: ./.github/workflows/ci.yml

  linux:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: swift:6.3-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-dependencies make
      - run: make dist BUILD_DIR=build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/dist/*.tar.gz
          if-no-files-found: error

  macos:
    needs: test
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: make dist BUILD_DIR=build
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/dist/*.tar.gz
          if-no-files-found: error

  # Each machine builds its own kind, since Swift is too slow under emulation.
  image:
    needs: test
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, machine: amd64 }
          - { runner: ubuntu-24.04-arm, machine: arm64 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      PART: ${{ vars.IMAGE }}:${{ github.ref_name }}-${{ matrix.machine }}
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag "$PART" .
      - name: It starts, and stops with 0
        run: |
          docker run --detach --read-only --name stubd "$PART"
          docker exec stubd stubd health --wait 10s
          docker stop stubd
          test "$(docker wait stubd)" = 0
      - name: Push it
        env:
          NAME: ${{ vars.IMAGE_USER || github.actor }}
          PASSWORD: ${{ secrets.IMAGE_PASSWORD || github.token }}
        run: |
          printf %s "$PASSWORD" | docker login "${IMAGE%%/*}" --username "$NAME" --password-stdin
          docker push "$PART"

  publish:
    needs: [linux, macos, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Join the images
        env:
          NAME: ${{ vars.IMAGE_USER || github.actor }}
          PASSWORD: ${{ secrets.IMAGE_PASSWORD || github.token }}
        run: |
          printf %s "$PASSWORD" | docker login "${IMAGE%%/*}" --username "$NAME" --password-stdin
          whole=$IMAGE:$GITHUB_REF_NAME
          docker buildx imagetools create --tag "$whole" --tag "$IMAGE:latest" "$whole-amd64" "$whole-arm64"
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.tar.gz SHA256SUMS
