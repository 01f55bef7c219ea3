package importer

// Sources lets a test go through the table, and add to it.
var Sources = &sources
