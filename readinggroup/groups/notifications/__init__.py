"""How a group reaches its members: their choices about mail, and the group's chat."""
