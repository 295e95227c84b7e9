/** File names and extensions, by language, where they are not the name that shiki knows it by. */
const spellings: Record<string, string[]> = {
  c: ['h'],
  cmake: ['cmakelists.txt'],
  cpp: ['cc', 'cxx', 'hh', 'hpp', 'hxx'],
  csharp: ['cs'],
  docker: ['dockerfile', 'containerfile'],
  elixir: ['ex', 'exs'],
  hcl: ['tf', 'tfvars'],
  html: ['htm'],
  ini: ['cfg', 'conf', 'editorconfig', 'gitconfig', 'npmrc'],
  javascript: ['js', 'cjs', 'mjs'],
  json: ['jsonc', 'json5', 'jsonl', 'ipynb', 'webmanifest', 'map'],
  kotlin: ['kt', 'kts'],
  make: ['makefile', 'mk'],
  markdown: ['md'],
  ocaml: ['ml', 'mli'],
  perl: ['pl', 'pm'],
  powershell: ['psm1', 'psd1'],
  python: ['py', 'pyi'],
  ruby: ['rb', 'gemfile', 'rakefile', 'gemspec'],
  rust: ['rs'],
  shellscript: ['sh', 'bash', 'zsh', 'bashrc', 'zshrc', 'env'],
  typescript: ['ts', 'cts', 'mts'],
  xml: ['svg', 'xsd', 'plist', 'csproj', 'vcxproj', 'props'],
  yaml: ['yml'],
};

const languages = new Map(
  Object.entries(spellings).flatMap(([language, names]) => names.map((name) => [name, language])),
);

/** The name of a file's grammar. There may be no grammar of that name. */
export function languageOf(path: string): string {
  const name = (path.split(/[\\/]/).at(-1) as string).toLowerCase();
  const extension = name.slice(name.lastIndexOf('.') + 1);
  return languages.get(name) ?? languages.get(extension) ?? extension;
}
