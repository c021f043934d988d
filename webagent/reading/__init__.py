"""One look at one page: the budgeted view, the chat reader, and the fold over every chunk."""
