"""Jobs that generate, evaluate and report in one."""
