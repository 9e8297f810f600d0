"""From relations such as 'on' to poses that neither collide nor float."""
