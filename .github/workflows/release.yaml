# A tag vX.Y.Z publishes the binaries, the bundle, the image and the chart, once all have passed.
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
  check:
    uses: ./.github/workflows/ci.yaml

  build:
    strategy:
      matrix:
        include:
          - { platform: linux-amd64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-amd64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      PLATFORM: ${{ matrix.platform }}
      ROLLCALL_COMMAND: ${{ github.workspace }}/dist/rollcall
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2.0.5
        with:
          deno-version: 2.9.6
      - uses: mamba-org/setup-micromamba@v2.0.4
      - run: deno task compile
      - name: Check that the tag is the binary's version
        run: test "v$(dist/rollcall --version)" = "$GITHUB_REF_NAME"
      - name: Run the transport and end-to-end tests on the binary
        run: deno task test tests/grpc/transport.test.js tests/scenarios
      # These read /proc.
      - name: Run the tests of `rollcall local` on the binary
        if: runner.os == 'Linux'
        run: deno task test tests/local/command.test.js
      - name: Pack the binary
        run: |
          mkdir out
          cp LICENSE dist/
          tar -czf "out/rollcall-$PLATFORM.tar.gz" -C dist rollcall LICENSE
      - name: Build the image, and run it with a read-only root
        if: runner.os == 'Linux'
        run: |
          docker build --tag "rollcall:$PLATFORM" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm --read-only --cap-drop=ALL --network=none "rollcall:$PLATFORM" version
          docker save --output "out/image-$PLATFORM.tar" "rollcall:$PLATFORM"
      - uses: actions/upload-artifact@v7.0.1
        with:
          name: ${{ matrix.platform }}
          path: out/
          if-no-files-found: error

  publish:
    needs: [check, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7.0.1
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2.0.5
        with:
          deno-version: 2.9.6
      - uses: azure/setup-helm@v4.3.1
        with:
          version: v4.2.0
      - uses: actions/download-artifact@v8.0.1
        with:
          path: out
          merge-multiple: true
      - name: Name the release
        run: |
          echo "VERSION=${GITHUB_REF_NAME#v}" >> "$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_ENV"
      - name: Pack the bundle and the chart
        run: |
          deno task bundle out/rollcall.js
          sed -i "s|^  repository: .*|  repository: $IMAGE|" deploy/chart/values.yaml
          helm package deploy/chart --version "$VERSION" --app-version "$VERSION" --destination out
          (cd out && sha256sum rollcall* > SHA256SUMS)
      - name: Push the image and the chart
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          for platform in linux-amd64 linux-arm64; do
            docker load --input "out/image-$platform.tar"
            docker tag "rollcall:$platform" "$IMAGE:$VERSION-$platform"
            docker push "$IMAGE:$VERSION-$platform"
          done
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION"-linux-{amd64,arm64}
          helm push "out/rollcall-$VERSION.tgz" "oci://$IMAGE/charts"
      - name: Publish the release
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes out/rollcall* out/SHA256SUMS
