"""HTTP, websockets, access and the pages."""
