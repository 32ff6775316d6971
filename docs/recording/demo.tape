# Makes docs/recording/demo.gif. With vhs and gifsicle installed, run docs/recording/make.
Output demo.gif
Set Width 1180
Set Height 700
Set FontSize 16
Set FontFamily "DejaVu Sans Mono"
Set Padding 10
Set Framerate 4
Set Shell bash

Type "examen run demo-agent"
Enter
Sleep 9s
Type "f"
Sleep 1s
Enter
Sleep 2s
Type "m"
Sleep 4s
Escape
Sleep 500ms
Escape
Sleep 500ms
Type "3"
Sleep 4s
