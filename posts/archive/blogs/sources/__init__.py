"""Reads other blogs' exports. One module per source; nothing here touches the database."""
