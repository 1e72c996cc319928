# The CLI.
