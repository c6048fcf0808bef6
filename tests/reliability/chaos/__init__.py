"""Injects faults into two nodes under load, and checks that nothing acknowledged is lost."""
