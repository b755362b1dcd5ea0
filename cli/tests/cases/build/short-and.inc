;@dialect freedos
and bx,f
and bx,f
ret ; so that the lines above are not the last few bytes
