#!/bin/sh
# Installs or upgrades this clone on Debian 13 or Ubuntu 24.04, behind Caddy. Run it as root:
#   deploy/install.sh reading.example.org
set -eu
domain=${1:?Name the site, as in: deploy/install.sh reading.example.org}
case $domain in *[!a-z0-9.-]*)
  echo "Give only the site's name, in lower case, as in: deploy/install.sh reading.example.org" >&2
  exit 1
esac
clone=$(cd "$(dirname "$0")/.." && pwd)
data=/var/lib/readinggroup
program=/opt/readinggroup

apt-get update
apt-get install --yes caddy python3-venv
id readinggroup >/dev/null 2>&1 || useradd --system --home-dir $data readinggroup
python3 -m venv $program
$program/bin/pip install --quiet "$clone"

install --directory --owner readinggroup --mode 700 $data
if [ ! -e $data/settings.env ]; then
  echo "READINGGROUP_URL=https://$domain" |
    install --owner readinggroup --mode 600 /dev/stdin $data/settings.env
fi

# Commands run as the site's own user, so that the site can read whatever they write.
install --mode 755 /dev/stdin /usr/local/bin/readinggroup <<END
#!/bin/sh
exec runuser --user readinggroup -- env READINGGROUP_DATA_DIR=$data $program/bin/readinggroup "\$@"
END

grep --quiet --line-regexp --fixed-strings "$domain {" /etc/caddy/Caddyfile ||
  printf '\n%s {\n\treverse_proxy 127.0.0.1:8000\n}\n' "$domain" >>/etc/caddy/Caddyfile

cp "$clone/deploy/readinggroup.service" /etc/systemd/system/
systemctl daemon-reload
systemctl enable readinggroup caddy
systemctl restart readinggroup
systemctl reload-or-restart caddy
echo "Installed. For the set-up link, run: journalctl --unit readinggroup --output cat --follow"
