# The site, behind Caddy, which gets and renews its certificate. Settings go in deploy/.env.
name: readinggroup

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      READINGGROUP_URL: https://${DOMAIN:?Put DOMAIN=reading.example.org in deploy/.env}
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 20s

  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to site:8000
    ports:
      - 80:80
      - 443:443
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  data:
  certificates:
