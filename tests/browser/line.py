class Line:
    """Stands between a page and its websockets, to cut them."""

    def __init__(self):
        self.up, self.open = True, []

    def attach(self, page):
        page.route_web_socket("**/live*", self._carry)

    def _carry(self, socket):
        if self.up:
            self.open.append((socket, socket.connect_to_server()))
        else:
            self.open.append((socket,))

    def switch(self, up):
        self.up, cut, self.open = up, self.open, []
        for ends in cut:
            for end in ends:
                end.close()
