appId: app.belay.desktop
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  output: dist
  buildResources: packaging
# Shells, bubblewrap and the system's loader read the app's files, and none of them can look into an archive.
asar: false
# node-pty and node-llama-cpp use Node-API.
npmRebuild: false
files:
  - out
  - resources
  - '!**/*.{map,pdb}'
  - '!**/node_modules/@node-llama-cpp/*-cuda*{,/**}'
  - '!**/node_modules/@node-llama-cpp/!(*-${arch}*){,/**}'
  # The source of llama.cpp, which Belay never compiles.
  - '!**/node_modules/node-llama-cpp/llama/gitRelease.bundle'
  - '!**/node_modules/node-pty/{deps,src,third_party}{,/**}'
# The builder drops every .d.ts file, but these are the language server's standard library.
extraResources:
  - from: node_modules/@typescript
    to: app/node_modules/@typescript
    filter: '**/*.d.ts'

electronFuses:
  # The sandbox, extensions, the built-in model, the watchdog and `belay check` run on Electron's Node.
  runAsNode: true
  # The page comes from belay://app.
  grantFileProtocolExtraPrivileges: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  # Changing a fuse breaks the signature without which Apple silicon starts nothing.
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  executableName: belay
  category: Development
  maintainer: Belay maintainers
  vendor: Belay
appImage:
  # The default is --no-sandbox.
  executableArgs: []
deb:
  recommends: [bubblewrap, socat, git]
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
