import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

enum AppletObject: APIClass {
  static let name: String = "javacard.framework.Applet"

  static let methods: [Native] = [
    Native("install") { (jcre: JCRE, bArray: ByteArray, bOffset: Short, bLength: Byte) throws(Interruption) in
      throw jcre.raise(.isoException, nil, reason: Int(StatusWord.functionNotSupported.rawValue))
    },
    // The API's documentation gives it the applet's own AID. Lenient chips give it the one that it is being installed under.
    Native("register") { (this: Object) throws(Interruption) in
      let (own, installed) = (this.jcre.moduleAID, this.jcre.services.applet.aid)
      let isPunished =
        own != installed && this.jcre.isInstalling
        && this.jcre.notice(
          .registerWithoutAID,
          "it calls register() in an install as \(installed), and a chip may register it as \(own) and fail")
      try this.jcre.register(this.reference, as: isPunished ? own.bytes : nil)
    },
    Native("register") { (this: Object, bArray: ByteArray, bOffset: Short, bLength: Byte) throws(Interruption) in
      try this.jcre.register(this.reference, as: AIDObject.bytes(in: bArray, bOffset, bLength, this.jcre))
    },
    Native("select") { (this: Object) -> Bool in true },
    Native("deselect") { (this: Object) in },
    Native("selectingApplet") { (this: Object) -> Bool in this.jcre.isSelecting(this.reference) },
    Native("reSelectingApplet") { (jcre: JCRE) -> Bool in jcre.isReselecting },
    Native("getShareableInterfaceObject") {
      (this: Object, clientAID: Ref<AIDObject>, parameter: Byte) -> Ref<Shareable> in .null
    },
  ]
}

enum Shareable: APIClass { static let name: String = "javacard.framework.Shareable" }
