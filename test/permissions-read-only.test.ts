import { describe, expect, test } from 'vitest';
import { allow, lines, project, readOnly } from './permissions-fixture.ts';

describe('read-only commands', () => {
  test('cover what people type to look around', async () => {
    const { misjudged } = await project({ rules: [readOnly] });
    const commands = lines`
      ls -la && pwd
      ls -1 src/*.ts | wc -l
      ls -R src
      tree -L 2 -I 'node_modules|dist'
      cat -n src/{a,b}.ts | head -n 20 | tail -n +3
      head -50 README.md; tail -c 100 src/a.ts
      nl -ba src/a.ts | sed -n '10,40p'
      sed -n '/start/,/end/{p;q}' src/a.ts
      sed -E 's|/usr/([^/]+)|\1|g; /^$/d; 3a\ text' src/a.ts
      sed -e 's/[/]/w/' -e '$!N' src/a.ts
      awk -F: '$3 > 10 && /a|b/ { n += $2 / 2; print NR": "$0 } END { printf("%d\n", n > 1) }' src/a.ts
      awk 'NR>=10 && NR<=20' src/a.ts
      grep -rniE 'one|two' src --include='*.ts' -A3 -B 2 --color=never
      grep -rn one . --include=*.ts
      grep -r KEY . --exclude='.env*' --exclude-dir=.git
      grep -c .env README.md
      grep -e -x -- src/a.ts
      rg -n --type ts -g '!dist' 'one' src
      rg one
      rg --files | sort | uniq -c | sort -rn
      find . -type f \( -name '*.ts' -o -name '*.tsx' \) -not -path '*/node_modules/*' -maxdepth 3 -print
      fd -e ts . src
      git status --short && git log --oneline -10 && git diff --stat HEAD~1..HEAD -- src
      git --no-pager log -n 5 --format='%h %s' --since='2 weeks ago'
      git -C src diff --cached --name-only
      git show HEAD:src/a.ts; git blame -L 1,5 src/a.ts
      git branch -a; git branch --show-current; git tag -l 'v*'; git remote -v; git stash list
      git rev-parse --abbrev-ref HEAD; git config user.name; git ls-files '*.ts'
      git grep -n one -- src
      GIT_PAGER=cat git log -3
      jq -r '.scripts | keys[]' package.json
      diff -u src/a.ts <(sort src/b.ts)
      wc -l < README.md
      du -sh . ; df -h; stat -f %z README.md; file src/a.ts
      echo "home is $HOME, now $(date +%F)" >&2
      printf '%s\n' a b | tr a-z A-Z | cut -d' ' -f1
      which node; command -v git; node --version; npm ls --depth=0; npm root -g
      test -f package.json && echo yes || echo no
      if [ -d src ]; then ls src; else echo none; fi
      [[ -f README.md && $CI == true ]]; [ $? -eq 0 ]
      for i in 1 2 3; do echo $((i * 2)); done
      for ((i = 0; i < 3; i++)); do sleep 1; done
      n=0; while IFS= read -r line; do n=$((n + 1)); echo "$line"; done < README.md
      set -euo pipefail; cd src; cat ../README.md
      (cd src && ls); cat README.md
      cd src || exit 1; cat a.ts
      time timeout 5s nice -n 5 cat README.md 2>/dev/null
      cat <<'EOF'⏎$(rm x)⏎EOF
      cat .env.example # and not .env
      ps aux | grep node; lsof -i :3000; ss -ltnp
      python3 -V; java -version; pip list; pip show requests; uv pip freeze
      cd $(pwd) && ls "$(pwd)/src"
      git log | rg --hidden fix
      git diff HEAD~1 .
      cd src && ls && cd - && ls
      [ "$A" = "$B" ] || [ -z "$C" ]
      awk '{ print ($1) / 2, ($2) / 3 }' README.md`;
    expect(await misjudged(commands, 'allow')).toEqual([]);
  });

  test('cover nothing that writes, runs or is not in the table', async () => {
    const files = { 'flags/-oout': '', 'bare/HEAD': '', 'bare/objects/x': '' };
    const { misjudged } = await project({ rules: [readOnly], files });
    const commands = lines`
      cat --frobnicate README.md
      sort --out=x README.md
      sort -ro x README.md
      sort --compress-program=gzip README.md
      cd flags && sort *
      uniq README.md out.txt
      xxd README.md out.txt
      tree -o out.txt
      base64 -o out.txt README.md
      date -s tomorrow
      hostname other
      sed -ni p README.md
      sed --in-pl s/a/b/ README.md
      sed -n 'w out.txt' README.md
      sed 's/a/b/w out.txt' README.md
      sed 's/a/date/e' README.md
      sed '1e date' README.md
      sed -e p -e 'W out.txt' README.md
      sed -f script.sed README.md
      sed "$SCRIPT" README.md
      awk 'BEGIN { system("date") }'
      awk '{ print > "out.txt" }' README.md
      awk '{ printf("a") >> "out.txt" }' README.md
      awk '{ print $1,⏎$2 > "out.txt" }' README.md
      awk '{ print | "sh" }' README.md
      awk 'BEGIN { while ((getline l < ".env") > 0) print l }'
      awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
      awk '{ if (1) /"/; system("date") } #"' README.md
      awk -f script.awk README.md
      find . -exec cat {} +
      find . -fprint out.txt
      find . -name $X
      fd -x rm
      rg --pre ./x one
      rg -z one
      jq -f filter.jq package.json
      git -c core.pager=less log
      git -c core.fsmonitor=./x status
      git --exec-path=. status
      git diff --output=out.txt
      git diff --ext-diff
      git log $FLAGS
      git grep -O one
      git branch new
      git branch -D old
      git tag v1
      git stash
      git remote add a b
      git config user.name me
      git reflog expire --all
      cd bare && git status
      GIT_EXTERNAL_DIFF=./x git diff
      LD_PRELOAD=./x.so ls
      PATH=./bin; ls
      export PATH=./bin; ls
      for PATH in ./bin; do ls; done
      read PATH < README.md; ls
      printf -v PATH ./bin; ls
      echo \${PATH:=./bin}
      ((PATH = 1)); ls
      ./ls
      /tmp/cat README.md
      ./timeout 5 ls
      time -o out.txt ls
      command time -o out.txt ls
      env ls
      env
      sudo ls
      ls | xargs cat
      bash -c ls
      ls() { echo; }; ls
      echo hi > out.txt
      echo hi >& out.txt
      { echo hi; } >> out.txt
      cat <> out.txt
      echo hi > /dev/tcp/example.test/80
      cat <<EOF⏎$(touch made)⏎EOF
      cat <(touch made)
      echo \`touch made\`
      echo "\${x:-$(touch made)}"
      case $(touch made) in *) ;; esac
      x='a[$(touch made)]'; echo $((x))
      x='a[$(touch made)]'; [[ $x -eq 1 ]]
      x='a[$(touch made)]'; echo \${y[x]} \${y:x}
      x='$(touch made)'; echo \${x@P}
      x='a[$(touch made)]'; echo \${!x}
      test -v 'a[$(touch made)]'
      read 'a[$(touch made)]'
      echo hi < README.md > /dev/stdin
      echo hi 1< README.md > /dev/stdout
      echo hi < README.md >&0 > /dev/stdout
      printf %n PATH; ls
      awk '{ print 1 + /\(/ > "out.txt" }' README.md
      git stash -q list
      xxd -ps README.md out.txt
      cat2 README.md
      cat <<EOF⏎\${x:-'$(touch made)'}⏎EOF
      echo "\${x:-$'\x24(touch made)'}"
      x=(a[$(touch made)])b
      eval x[1]=($(touch made))
      ss -K
      pip list --python ./x
      timeout 5 CI=./x ls
      ps eww`;
    expect(await misjudged(commands, 'ask')).toEqual([]);
  });

  test('reach no secret and nothing outside', async () => {
    const { misjudged } = await project({ rules: [readOnly, allow({ path: '**' })] });
    const commands = lines`
      cat settings
      cat .e"n"v
      cat $'\x2eenv'
      cat .{env,x}
      cat .en?
      cat .[e]nv
      cat s*
      cat src/../.env
      cat < .env
      echo "$(< .env)"
      head README.md -n .env
      cd src && cat ../.env
      cd src; cd ..; cat .env
      cd missing; cat .env
      (cd src); cat .env
      cd src | true; cat .env
      cd src & cat .env
      false && cd src; cat .env
      true || cd src; cat .env
      if false; then cd src; fi; cat .env
      cd src; for i in 1 2; do cat .env; cd ..; done
      cd src; cd -; cat .env
      grep -f .env README.md
      grep -R KEY
      grep -d recurse KEY .
      rg --hidden KEY
      rg -uu KEY
      rg -g .env KEY
      diff -r . src
      diff . src
      sed 'r .env' README.md
      awk 1 x=1 .env
      jq -n --rawfile a .env '$a'
      git show HEAD:.env
      git diff -- .env
      git log -p -- '.en*'
      git log -L1,5:.env
      git grep KEY
      git diff --no-index /dev/null ../outside/x.txt
      cat $FILE
      cat "$HOME/x"
      cat ~/x
      cat ~root/x
      HOME=..; cat ~/x
      cat out/../workspace-old/y.txt
      cat ../*/x.txt
      cat */x.txt
      ls ..
      git -C ../outside status
      cd; ls
      cd out && ls
      cd -; ls
      xxd -ps .env
      grep ''{,.env}
      grep -r KEY . --include='.en\v'
      cat .[[=e=]]nv
      git diff --no-index . src
      git grep KEY origin/main
      echo ../outside/*
      for f in out/*; do echo $f; done
      echo | rg --hidden KEY < /dev/null
      cat /proc/self/cwd/README.md`;
    expect(await misjudged(commands, 'ask')).toEqual([]);
  });
});
