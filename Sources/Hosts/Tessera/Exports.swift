// The one import for users.

@_exported import TesseraCAP
@_exported import TesseraChecks
@_exported import TesseraISO7816
@_exported import TesseraJavaTools
@_exported import TesseraPhone
@_exported import TesseraPlugins
@_exported import TesseraProducts
@_exported import TesseraReaders
@_exported import TesseraRuntime
@_exported import TesseraScripts
@_exported import TesseraStorage
@_exported import TesseraTerminals
@_exported import TesseraTrace
