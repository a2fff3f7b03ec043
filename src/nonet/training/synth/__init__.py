"""The synthesiser: flat boards and pages with exact labels, and a camera to spoil them."""
