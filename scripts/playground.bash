# Sourced by demo and sandbox. It starts a sandbox that has three machines and the
# example's charms, points the stand-in for juju at it, and removes it when the script ends.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"

example=testdata/shop/bundle.yaml
mapping=0=4,1=node-7

dir=$(mktemp -d "${TMPDIR:-/tmp}/bundler.XXXXXX")

# What a shell needs in order to reach this sandbox, and none of the user's Juju data.
cat >"$dir/env" <<EOF
export JUJU_DATA=$(printf %q "$dir/store")
export PATH=$(printf %q "$root/bin:$root/bin/tools"):\$PATH
export no_proxy=127.0.0.1,localhost NO_PROXY=127.0.0.1,localhost
unset JUJU_MODEL JUJU_CONTROLLER
EOF
# shellcheck source=/dev/null
source "$dir/env"

stop() {
    exec 3>&-
    wait
    rm -rf "$dir"
}
trap stop EXIT

# The server lives for as long as descriptor 3 is open, so not even SIGKILL orphans it.
echo "Starting the sandbox: this project's own imitation of a Juju controller, on loopback."
echo "It is not Juju, and the \"juju\" used with it is a stand-in that knows only a few commands."
mkfifo "$dir/lifeline" "$dir/ready"
sandbox serve "$dir/server" --until-stdin-closes <"$dir/lifeline" >"$dir/ready" &
server=$!
exec 3>"$dir/lifeline"
if ! read -r _ <"$dir/ready"; then
    cat "$dir/server/log" >&2
    exit 1
fi

sandbox open "$dir/server" "$JUJU_DATA" >/dev/null
sandbox publish "$example" >/dev/null
for id in 4 7 9; do
    sandbox add-machine --id "$id" >/dev/null
done
echo "export CHARMHUB_URL=$(sandbox charmhub --url)" >>"$dir/env"
