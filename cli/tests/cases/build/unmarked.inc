a 100
mov dx,104
ret
db "Hi$"
