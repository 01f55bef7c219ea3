# From the top of the checkout: docker build -f .packaging/Dockerfile -t wamcp .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -tags nodynamic -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /out/wamcp ./cmd/wamcp \
    && .packaging/notices /out/NOTICES.txt

FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/wamcp /usr/local/bin/
COPY --from=build /out/NOTICES.txt /usr/share/doc/wamcp/
RUN useradd --uid 10001 --create-home wamcp && install -d -o wamcp -m 700 /data
USER 10001
ENV WHATSAPP_MCP_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["wamcp"]
CMD ["serve"]
