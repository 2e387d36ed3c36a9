import AppletKit

private let plugin: PluginDescriptor = PluginDescriptor(
  name: "Tessera Badge", version: "1.0.0", packageAID: "F07E55E7A003", applets: [Badge.self])

/// The library's entry point.
@c(tessera_plugin_entry)
public func entry(hostABIVersion: UInt32) -> PluginEntry { plugin.entry }
