"""Types generated from contract/schemas/ by tools/generate. Do not edit."""
