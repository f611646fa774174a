# cargo-packager's configuration. `scripts/package` gives it $version and $stage, a folder that holds the program
# and its licences. Paths are from the top of the repository.
def secret(name): $ENV[name] | if . == "" then null else . end;
{
  name: "terrella",
  productName: "Terrella",
  version: $version,
  identifier: "org.terrella.Terrella",
  authors: ["The Terrella authors"],
  publisher: "The Terrella authors",
  category: "GraphicsAndDesign",
  description: "Makes a believable planet from a seed",
  longDescription: "Explore it from orbit to the valley floor, make it your own, and take it away as maps.",
  binaries: [{ path: "terrella", main: true }],
  binariesDir: $stage,
  outDir: "\($stage)/out",
  icons: ["packaging/icon.png", "packaging/icon.ico"],
  resources: ["\($stage)/licences", ($libraries[] | "\($stage)/\(.)")],
  fileAssociations: [{
    extensions: ["terrella"], mimeType: "application/x-terrella", name: "Terrella world",
    description: "Terrella world", role: "editor"
  }],
  deb: {
    desktopTemplate: "packaging/terrella.desktop",
    files: { "packaging/terrella.xml": "usr/share/mime/packages/terrella.xml" },
    depends: [
      "libc6 (>= \($glibc))", "libvulkan1", "mesa-vulkan-drivers | vulkan-icd", "libxkbcommon-x11-0", "libxcursor1",
      "libxi6", "libx11-xcb1", "shared-mime-info"
    ]
  },
  nsis: { installMode: "currentUser" },
  windows: { certificateThumbprint: secret("WINDOWS_THUMBPRINT"), digestAlgorithm: "sha256", timestampUrl: "http://timestamp.digicert.com" },
  # With no identity it is signed ad hoc, without which an Apple processor will not run it.
  macos: { minimumSystemVersion: "11.0", signingIdentity: (secret("APPLE_SIGNING_IDENTITY") // "-") }
}
