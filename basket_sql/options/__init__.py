"""Every option, declared once. These modules are light, so that `--help` is quick."""
