import type { Framework } from './project-file.ts';

interface Flavour {
  extension: string;
  /** The first build of Windows that can install it. */
  firstBuild: number;
  install(name: string): string;
}

const flavours: Record<Framework, Flavour> = {
  // Drivers have run from the driver store, folder 13, since build 16299.
  KMDF: {
    extension: 'sys',
    firstBuild: 16299,
    install: (name) => `[Device_Install.NT]
CopyFiles=Driver_Files

[Device_Install.NT.Services]
AddService=${name},0x00000002,Driver_Service ; the function driver of the device

[Driver_Service]
DisplayName=%ServiceName%
ServiceType=1 ; a kernel driver
StartType=3 ; on demand
ErrorControl=1 ; normal
ServiceBinary=%13%\\${name}.sys

[Device_Install.NT.Wdf]
KmdfService=${name},Driver_Framework

[Driver_Framework]
KmdfLibraryVersion=$KMDFVERSION$`,
  },
  // WUDFRD.inf, which installs the reflector, came with Windows 11.
  UMDF: {
    extension: 'dll',
    firstBuild: 22000,
    install: (name) => `[Device_Install.NT]
CopyFiles=Driver_Files
Include=WUDFRD.inf
Needs=WUDFRD.NT

[Device_Install.NT.HW]
Include=WUDFRD.inf
Needs=WUDFRD.NT.HW

[Device_Install.NT.Services]
Include=WUDFRD.inf
Needs=WUDFRD.NT.Services

[Device_Install.NT.Wdf]
UmdfService=${name},Driver_Framework
UmdfServiceOrder=${name}

[Driver_Framework]
UmdfLibraryVersion=$UMDFVERSION$
ServiceBinary=%13%\\${name}.dll`,
  },
};

/** The setup file of a software-only device. The class GUID is that of Windows' System class, and must not be fresh. */
export function infFile(framework: Framework, name: string): string {
  const { extension, firstBuild, install } = flavours[framework];
  const target = `NT$ARCH$.10.0...${firstBuild}`;
  return `; The build fills in the date, the version and the words between dollar signs.

[Version]
Signature="$WINDOWS NT$"
Class=System
ClassGuid={4d36e97d-e325-11ce-bfc1-08002be10318}
Provider=%Manufacturer%
CatalogFile=${name}.cat
DriverVer=01/01/2024,1.0.0.0
PnpLockdown=1

[SourceDisksNames]
1=%DiskName%

[SourceDisksFiles]
${name}.${extension}=1

[DestinationDirs]
DefaultDestDir=13

[Manufacturer]
%Manufacturer%=Models,${target}

[Models.${target}]
%DeviceName%=Device_Install,Root\\${name}

[Driver_Files]
${name}.${extension}

${install(name)}

[Strings]
Manufacturer="${name} authors"
DiskName="${name} driver package"
DeviceName="${name} device"
${framework === 'KMDF' ? `ServiceName="${name} driver"\n` : ''}`;
}
