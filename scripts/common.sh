# Shared by the scripts beside it: moves to the repository's root, and installs what a Debian or Ubuntu machine lacks.
set -eu
cd "$(dirname "$0")/.."

have() { command -v "$1" >/dev/null 2>&1; }

apt_install() {
  have apt-get || { echo "Install $* with this system's package manager, then run $0 again." >&2; exit 3; }
  echo "Installing: $*" >&2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  [ -n "${updated:-}" ] || $as_root apt-get update -qq >&2
  updated=1
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_rust() {
  PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
  have cargo || { echo "jawb needs Rust 1.95 or later. Install it with rustup, then run $0 again." >&2; exit 3; }
  have cc || apt_install build-essential
}

need_chromium() {
  [ -z "${JAWB_CHROME:-}" ] || return 0
  for name in chromium chromium-browser google-chrome-stable google-chrome; do
    ! have "$name" || return 0
  done
  if grep -qs '^ID=ubuntu' /etc/os-release; then
    apt_install chromium-browser fonts-liberation
  else
    apt_install chromium fonts-liberation
  fi
}

need_node() {
  have node && have npm || apt_install nodejs npm
  node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' ||
    { echo "This needs Node.js 20 or later, and $(node --version) is installed." >&2; exit 3; }
}

# Code extensions need Node.js 22. Where the system's is older, one is put under target, and the tests find it there.
need_node_22() {
  is_new() { "$1" -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; }
  is_new "${JAWB_NODE:-node}" || is_new target/node/bin/node || if have micromamba; then
    micromamba create --quiet --yes --prefix target/node --channel conda-forge nodejs=22
  else
    npm install --global --prefix target/node --no-audit --no-fund --loglevel=error node@22
  fi
}

# Puts jawb and jawbd on the PATH: those in the folder JAWB_BINARIES, or else a release build.
need_binaries() {
  if [ -z "${JAWB_BINARIES:-}" ]; then
    need_rust
    cargo build --locked --release --bins
  fi
  PATH="${JAWB_BINARIES:-${CARGO_TARGET_DIR:-$PWD/target}/release}:$PATH"
}

# copy_binaries FOLDER copies the three programs that need_binaries has found.
copy_binaries() {
  mkdir -p "$1"
  for program in jawb jawbd jawb-wasm; do
    cp "$(command -v $program.exe || command -v $program)" "$1"
  done
}

# need_python FOLDER PIP-ARGUMENT…
need_python() {
  folder=$1
  shift
  python3 -m venv "$folder" 2>/dev/null || { apt_install python3-venv; python3 -m venv "$folder"; }
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
}

# need_packages SOURCE FOLDER installs the npm packages of SOURCE's lock file in FOLDER. No install script runs.
need_packages() {
  ! cmp -s "$1/package-lock.json" "$2/node_modules/.installed-lock" || return 0
  mkdir -p "$2"
  cp "$1/package.json" "$1/package-lock.json" "$2"
  (cd "$2" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$1/package-lock.json" "$2/node_modules/.installed-lock"
}

# Runs a program with no variable but the PATH, in a network namespace that has only loopback. It needs Linux.
with_only_loopback() {
  have ip || apt_install iproute2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=--map-root-user
  unshare --net $as_root sh -ec 'ip link set lo up; exec env -i PATH="$PATH" "$@"' sh "$@"
}

# Moves to a folder that goes when the script ends, with a daemon that saves its profile and reaches only loopback.
in_a_scratch_daemon() {
  scratch=$(mktemp -d)
  server=
  trap 'jawb daemon stop >/dev/null; [ -z "$server" ] || { kill $server; wait $server || :; }; rm -rf "$scratch"' EXIT
  cd "$scratch"
  export JAWB_DATA_DIR="$scratch/data" JAWB_VAULT_KEYFILE="$scratch/key"
  mkdir -m 700 data
  echo 'egress.allow = ["127.0.0.1"]' >data/config.toml
  jawb setup keyfile key >/dev/null
}
