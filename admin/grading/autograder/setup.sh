#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image. It installs only what is
# missing. REFEREE_PYTHON may name a Python that already has the libraries in requirements.txt.
set -eu
umask 022
source=$(cd "$(dirname "$0")" && pwd)
home=$(dirname "$source")/referee
user=${REFEREE_BOT_USER:-referee-bot}

install() {
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "$@"
}

# Bots use it too, so it must not be one from root's home.
find_python() {
    for name in /usr/bin/python3 /usr/local/bin/python3 /usr/bin/python3.1?; do
        if "$name" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

packages=$(cat "$source/packages.txt")
for pair in bwrap:bubblewrap gcc:gcc g++:g++ make:make javac:default-jdk-headless node:nodejs; do
    command -v "${pair%:*}" >/dev/null || packages="$packages ${pair#*:}"
done
[ -z "$packages" ] || install $packages

id "$user" >/dev/null 2>&1 || useradd --system --no-create-home --shell /usr/sbin/nologin "$user"

mkdir -p "$home"
python=${REFEREE_PYTHON:-}
if [ -z "$python" ]; then
    find_python >/dev/null || install python3 python3-venv
    find_python >/dev/null || install python3.11 python3.11-venv
    "$(find_python)" -m venv "$home/venv"
    python=$home/venv/bin/python
    "$python" -m pip install --quiet --no-cache-dir -r "$source/requirements.txt"
fi

"$python" -m compileall -q "$source/lib"  # Referee itself travels in the zip.
printf '%s\n' "$python" > "$home/python"
printf '%s\n' "$user" > "$home/user"

sh "$source/run_autograder" prepare
