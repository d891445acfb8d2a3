# shellcheck shell=bash
# Creates the pinned environments in the user's cache folder. Everything here talks on standard error.

readonly cache=${MESHGAUGE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/meshgauge}
readonly micromamba_release=2.3.3-0
readonly micromamba_url=${MESHGAUGE_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-linux-64}
readonly micromamba_sha256=${MESHGAUGE_MICROMAMBA_SHA256:-9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b}

die() {
  echo "dev: $*" >&2
  exit 2
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --output "$2" "$1"
  elif command -v wget >/dev/null; then
    wget --quiet --output-document "$2" "$1"
  else
    die "install curl or wget, or put micromamba on PATH"
  fi
}

# Prints the path of micromamba, fetching the pinned release if there is none.
find_micromamba() {
  command -v micromamba && return
  local program=$cache/micromamba-$micromamba_release
  if [[ ! -x $program ]]; then
    echo "dev: fetching micromamba $micromamba_release" >&2
    local part=$program.$$
    if ! download "$micromamba_url" "$part"; then
      rm -f "$part"
      die "could not fetch $micromamba_url; put micromamba on PATH instead"
    fi
    if [[ $(sha256sum <"$part") != "$micromamba_sha256 "* ]]; then
      rm -f "$part"
      die "the checksum of $micromamba_url is wrong, so it was not run"
    fi
    chmod +x "$part"
    mv "$part" "$program"
  fi
  echo "$program"
}

# environment NAME FILE: prints the folder that holds FILE's packages, creating it if need be.
# The folder is named after the pins, so changing one never leaves a stale package behind.
environment() (
  local prefix micromamba
  prefix=$cache/$1-$(grep -v '^ *#' "$2" | sha256sum | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$cache" || die "cannot create $cache; set MESHGAUGE_CACHE to a folder you can write"
    exec 9>"$cache/.lock"
    flock 9
  fi
  if [[ ! -e $prefix/.complete ]]; then
    micromamba=$(find_micromamba) || exit
    echo "dev: installing the $1 environment into $prefix (once)" >&2
    rm -rf "$prefix"
    if ! "$micromamba" create --yes --root-prefix "$cache/mamba" --prefix "$prefix" --file "$2" \
      </dev/null >"$prefix.log" 2>&1; then
      tail -n 20 "$prefix.log" >&2
      die "could not install $2; the whole log is $prefix.log"
    fi
    touch "$prefix/.complete"
  fi
  echo "$prefix"
)
