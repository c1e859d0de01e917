#!/bin/sh
# Run as root under `unshare --mount`: a system of its own, with a bus, polkitd and the user jawb-test, whose password
# is "right". It ends with its stdin. Nothing of the machine's own is changed.
set -eu
folder=$1
cp -a /etc "$folder/etc" 2>/dev/null || true
mount --bind "$folder/etc" /etc
for path in /run /usr/share/polkit-1/actions; do mount -t tmpfs -o mode=755 none "$path"; done
mkdir /run/dbus
useradd --no-create-home --home-dir "$folder/home" --uid 51234 jawb-test
echo jawb-test:right | chpasswd
chown -R jawb-test "$folder/home"
SUDO_UID=51234 "$folder/jawb" setup polkit >/dev/null

dbus-daemon --system --nofork --nopidfile >/dev/null 2>&1 &
bus=$!
until [ -S /run/dbus/system_bus_socket ]; do sleep 0.05; done
/usr/lib/polkit-1/polkitd --no-debug >/dev/null 2>&1 &
polkit=$!
until pkaction --action-id app.jawb.approve >/dev/null 2>&1; do sleep 0.05; done

echo $$
read -r _ || true
kill $polkit $bus || true
wait
rm -rf "$folder/etc" "$folder/home"
