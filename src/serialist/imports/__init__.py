"""Other tools' files, read into plain records. Nothing here touches the library or the network."""
