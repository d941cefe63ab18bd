# docker build --tag pinwatch .
# docker run --rm --volume "$PWD:/app:ro" pinwatch check

FROM swift:6.3-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends make
WORKDIR /source
COPY . .
RUN make dist

FROM debian:bookworm-slim
COPY --from=build /source/dist/pinwatch_*.deb /tmp/
RUN apt-get update \
  && apt-get install --yes --no-install-recommends /tmp/pinwatch_*.deb \
  && rm -rf /var/lib/apt/lists/* /tmp/pinwatch_*.deb \
  && useradd --create-home pinwatch
USER pinwatch
WORKDIR /app
ENTRYPOINT ["pinwatch"]
CMD ["--help"]
