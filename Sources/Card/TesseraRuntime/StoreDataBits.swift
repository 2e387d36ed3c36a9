/// P1 of STORE DATA.
package enum StoreDataBits {
  package static let last: UInt8 = 0x80
  package static let encrypted: UInt8 = 0x60
  package static let format: UInt8 = 0x18
  package static let dataGroups: UInt8 = 0x08
  package static let responseAllowed: UInt8 = 0x01
}
