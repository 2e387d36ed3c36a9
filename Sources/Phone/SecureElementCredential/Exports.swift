// The framework is a module of its own name so that `canImport` is true only where a user depends on it. The phone
// imports `TesseraCredentials` whether or not they do.
@_exported import TesseraCredentials
