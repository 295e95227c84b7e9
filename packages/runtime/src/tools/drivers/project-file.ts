export type Framework = 'KMDF' | 'UMDF';

export const configurations = ['Debug', 'Release'] as const;

const properties: Record<Framework, Record<string, string>> = {
  KMDF: { PlatformToolset: 'WindowsKernelModeDriver10.0', ConfigurationType: 'Driver', DriverType: 'KMDF' },
  UMDF: {
    PlatformToolset: 'WindowsUserModeDriver10.0',
    ConfigurationType: 'DynamicLibrary',
    UMDF_VERSION_MAJOR: '2',
  },
};

/** A Visual C++ project for x64. MSBuild evaluates it in order, so the groups must stay between these imports. */
export function projectFile(framework: Framework, name: string, guid: string): string {
  const listed = configurations.map(
    (configuration) => `    <ProjectConfiguration Include="${configuration}|x64">
      <Configuration>${configuration}</Configuration>
      <Platform>x64</Platform>
    </ProjectConfiguration>`,
  );
  const settings = configurations.map((configuration) => {
    const all = {
      ...properties[framework],
      DriverTargetPlatform: 'Universal',
      TargetVersion: 'Windows10',
      UseDebugLibraries: configuration === 'Debug',
    };
    return [
      `  <PropertyGroup Label="Configuration" Condition="'$(Configuration)|$(Platform)'=='${configuration}|x64'">`,
      ...Object.entries(all).map(([key, value]) => `    <${key}>${value}</${key}>`),
      '  </PropertyGroup>',
    ].join('\n');
  });
  return `<?xml version="1.0" encoding="utf-8"?>
<Project DefaultTargets="Build" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
${listed.join('\n')}
  </ItemGroup>
  <PropertyGroup Label="Globals">
    <ProjectGuid>{${guid.toUpperCase()}}</ProjectGuid>
    <RootNamespace>${name}</RootNamespace>
  </PropertyGroup>
  <Import Project="$(VCTargetsPath)\\Microsoft.Cpp.Default.props" />
${settings.join('\n')}
  <Import Project="$(VCTargetsPath)\\Microsoft.Cpp.props" />
  <ItemDefinitionGroup>
    <DriverSign>
      <FileDigestAlgorithm>sha256</FileDigestAlgorithm>
    </DriverSign>
  </ItemDefinitionGroup>
  <ItemGroup>
    <ClCompile Include="Driver.c" />
    <ClInclude Include="Public.h" />
    <Inf Include="${name}.inf" />
    <FilesToPackage Include="$(TargetPath)" />
  </ItemGroup>
  <Import Project="$(VCTargetsPath)\\Microsoft.Cpp.targets" />
</Project>
`;
}
