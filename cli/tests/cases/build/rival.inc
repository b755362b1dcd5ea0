TWICE: ret
