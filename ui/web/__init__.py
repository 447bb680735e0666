"""The page for phones: plain files that draw the view model, and that model as JSON. It opens no port itself."""
