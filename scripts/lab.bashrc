# Starts the shell of "make lab".

echo "Adding three hosts to the model."
juju add-model play 2>/dev/null && lab add-machine node-1 node-2 node-3 || exit

cat <<'TEXT'

This shell is in the lab, and juju here reaches only the lab's controller. Try:

    juju bundler deploy internal/harness/lab/example.yaml --map-machines 0=node-3,1=node-1 --wait
    lab on node-3 cat /var/log/hooks.log

"lab help" lists the lab's commands. Leaving the shell stops the lab, and removes all that it holds.

TEXT
PS1='lab:\W# '
