const nativeCode = `
using System;
using System.Runtime.InteropServices;

public static class Desktop {
  [StructLayout(LayoutKind.Sequential)]
  struct Mouse { public int dx, dy, data, flags, time; public IntPtr extra; }
  [StructLayout(LayoutKind.Sequential)]
  struct Keyboard { public ushort key, scan; public int flags, time; public IntPtr extra; }
  [StructLayout(LayoutKind.Explicit)]
  struct Either { [FieldOffset(0)] public Mouse mouse; [FieldOffset(0)] public Keyboard keyboard; }
  [StructLayout(LayoutKind.Sequential)]
  struct Input { public int type; public Either either; }

  [DllImport("user32.dll")] public static extern bool SetProcessDPIAware();
  [DllImport("user32.dll")] public static extern int GetSystemMetrics(int index);
  [DllImport("user32.dll")] public static extern bool SetCursorPos(int x, int y);
  [DllImport("user32.dll")] static extern int SendInput(int count, Input[] inputs, int size);

  public static bool Send(int[] numbers) {
    Input[] inputs = new Input[numbers.Length / 4];
    for (int i = 0; i < inputs.Length; i++) {
      inputs[i].type = numbers[4 * i];
      if (inputs[i].type == 0) {
        inputs[i].either.mouse.flags = numbers[4 * i + 1];
        inputs[i].either.mouse.data = numbers[4 * i + 3];
      } else {
        inputs[i].either.keyboard.flags = numbers[4 * i + 1];
        inputs[i].either.keyboard.key = (ushort)numbers[4 * i + 2];
        inputs[i].either.keyboard.scan = (ushort)numbers[4 * i + 3];
      }
    }
    return inputs.Length == 0 || SendInput(inputs.Length, inputs, Marshal.SizeOf(typeof(Input))) == inputs.Length;
  }
}`;

/**
 * The one script, for Windows PowerShell 5.1 and its C# 5. It never changes: a request comes as JSON on standard
 * input, and a text in it is a list of numbers. Metrics 76 to 79 are the rectangle around all monitors.
 */
export const windowsScript = `
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
try {
  $request = [Console]::In.ReadToEnd() | ConvertFrom-Json
  Add-Type -TypeDefinition @'${nativeCode}
'@
  [void][Desktop]::SetProcessDPIAware()
  $left, $top, $width, $height = 76..79 | ForEach-Object { [Desktop]::GetSystemMetrics($_) }
  if ($request.kind -eq 'size') {
    [Console]::Out.Write("$width $height")
  } elseif ($request.kind -eq 'capture') {
    Add-Type -AssemblyName System.Drawing
    $bitmap = New-Object System.Drawing.Bitmap $width, $height
    [System.Drawing.Graphics]::FromImage($bitmap).CopyFromScreen($left, $top, 0, 0, $bitmap.Size)
    $format = if ($request.format -eq 'png') { [System.Drawing.Imaging.ImageFormat]::Png } else { [System.Drawing.Imaging.ImageFormat]::Jpeg }
    $stream = New-Object System.IO.MemoryStream
    $bitmap.Save($stream, $format)
    [Console]::Out.Write([Convert]::ToBase64String($stream.ToArray()))
  } else {
    if ($request.at -and -not [Desktop]::SetCursorPos($left + $request.at.x, $top + $request.at.y)) {
      throw 'Windows refused to move the pointer. The screen may be locked.'
    }
    if (-not [Desktop]::Send([int[]]$request.inputs)) {
      throw 'Windows refused the input. The screen may be locked.'
    }
  }
} catch {
  [Console]::Error.Write($_.Exception.Message)
  exit 1
}
`;
