FROM denoland/deno:debian-2.9.6 AS build
WORKDIR /src
COPY . .
RUN deno task compile

# glibc and root certificates; no shell and no package manager.
FROM gcr.io/distroless/cc-debian13:nonroot@sha256:e792ab3d241a468a4fd7519ddbbebe66b49b5f365771716ea688ad40b6c6f1c2
COPY --from=build /src/dist/rollcall /usr/local/bin/rollcall
COPY LICENSE /usr/share/doc/rollcall/LICENSE
LABEL org.opencontainers.image.title="rollcall" org.opencontainers.image.licenses="Apache-2.0"
# Sizes the heap by the container's memory limit, not the node's.
ENV DENO_USE_CGROUPS=1
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
EXPOSE 8080 8081 8082 8083 8086
ENTRYPOINT ["/usr/local/bin/rollcall"]
CMD ["run"]
