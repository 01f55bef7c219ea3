package replies

// role is what a phrase does in a courtesy. A value may hold several.
type role int

const (
	thanks role = 1 << iota
	laughter
	farewell
	wish
	assent
	praise
	hello
	night
	allWell // "tudo bem": a greeting after a hello or a silence, and otherwise assent
	allGood // "beleza": a greeting after a hello, and otherwise assent
	byThen  // "até sexta": a farewell, unless the question was when

	// These are courtesies only beside another.
	yes
	outcome // how it went, beside thanks
	forWhat // what the thanks are for
	wishing // what is wished
	toYou   // "pra você": after "ok" alone, it asks
	title
	joiner
	aside // an endearment, or a word that adds only warmth

	// lookalike is made of courtesies, and may complain or ask.
	lookalike
)

const (
	you      = "você|vocês|vc|vcs|ti|todos|todas|tds|senhor|senhora|sr|sra"
	too      = "também|tb|tbm|tmb|tbem"
	is       = "tá|está|tah|tava|estava|ficou"
	weekdays = "segunda|terça|quarta|quinta|sexta|sábado|domingo"
	lovely   = "lindo|linda|lindos|lindas|delícia|delicioso|deliciosa|deliciosos|maravilhoso|maravilhosa|incrível|top|fofo|fofa|perfeito|perfeita|perfeitos|ótimo|ótima|ótimos|gostoso|gostosa|maravilhosos|excelente"
	good     = "bom|boa|bons|boas|ótimo|ótima|ótimas|excelente|lindo|linda|abençoado|abençoada|feliz|próspero|maravilhoso|maravilhosa"
	// favours and goods are what people give thanks for. A wildcard would take "valeu pelo prejuízo" too.
	favours = "atenção|ajuda|retorno|resposta|respostas|contato|atendimento|carinho|cuidado|gentileza|paciência|compreensão|confiança|preferência|parceria|apoio|força|" +
		"rapidez|agilidade|presteza|dedicação|capricho|empenho|esforço|disponibilidade|disposição|tempo|colaboração|cooperação|consideração|suporte|auxílio|assistência|" +
		"informação|informações|info|infos|esclarecimento|esclarecimentos|explicação|explicações|orientação|orientações|dica|dicas|aviso|lembrete|toque|indicação|" +
		"confirmação|envio|feedback|convite|lembrança|mensagem|mensagens|palavras|votos|parabéns|orações|visita|presença|companhia|conversa|oportunidade|amizade|favor|ano"
	goods = "bolo|bolos|bolinho|torta|tortas|doce|doces|docinhos|salgados|salgadinhos|brigadeiros|pão|pães|pizza|lanche|almoço|jantar|comida|marmita|festa|flores|presente|mimo|brinde|" +
		"desconto|encomenda|pedido|entrega|compra|produto|produtos|serviço|trabalho|resultado|orçamento|proposta|cardápio|catálogo|foto|fotos|vídeo|link|arquivo|arquivos|" +
		"documento|documentos|guia|guias|nota|recibo|boleto|comprovante|pagamento|contrato|relatório|consulta|aula|reunião|carona"
	kindly = "rápido|rápida|pronto|pronta|ótimo|ótima|excelente|bom|boa|lindo|linda|lindas|delicioso|deliciosa|maravilhoso|maravilhosa|grande|enorme"
)

var courtesies = newPhrasebook([]entry[role]{
	{lookalike, `obrigado|obrigada|valeu por nada; meu deus; tá|está fechado; e aí|ae; tá|está|é certo|verdade isso|mesmo; parabéns hein|viu; fui aí
		recebi|recebemos|chegou|chegaram|consegui|funcionou|resolveu|entendi não; deu certo não`},
	{thanks, `obrigado|obrigada|obrigados|obrigadão|obrigadinha|obrigadinho|obrigadíssima|obrigadíssimo|obrigadu|obrigad|obrig|obrg|obg|obgd|obgda|obgdo|obgada|obgado
		brigado|brigada|brigadão|brigadinha|brigadinho|brigadu|bgd|bgda|obrigda|obrigdo|obigada|obigado|orbigado|orbigada
		valeu|vlw|vleu|valew|valeuzão|grato|grata|gratos|gratidão|agradecido|agradecida
		eu|nós? que|quem? te|lhe? agradeço|agradecemos; agradeço|agradecemos muito? a|o|as|os? seu|sua? ` + favours + `
		obrigado|obrigada eu|você|vc; de|por nada; dnd|imagina|magina|disponha|tmj; tamo|estamos|tamos junto|juntos; não há|tem de que; estou|estamos|fico|sempre? à|às|as disposição|ordens
		foi um prazer; deus te|lhe? pague; thanks|thx|tks|thanx|ty|cheers|gracias|merci; thank you|u; many thanks; muchas|mil gracias; you re? are? welcome`},
	{laughter, `lol|lmao|kk|ha|xd`},
	{farewell, `tchau|xau|tchauzinho|flw|falou|falow|fui|inté|adeus|bye|goodbye|adiós|chao|chau|ciao|saludos|besos|abrazo|regards|att|atte|atenciosamente|cordialmente
		um? grande|forte? abraço|abraços|abração|abs|abç|abçs|abrç|beijo|beijos|beijão|beijinhos|beijocas|bj|bjs|bjo|bjos|bjus|bju|bjão|bjks|bjinho|bjinhos
		até|té mais|logo|breve|já|lá|depois tarde|ver?; até a próxima; até daqui a pouco; fica|deixa pra|para a? próxima; nos vemos|falamos lá|amanhã|depois?; a gente se vê|fala
		qualquer|qq coisa|dúvida eu? te? aviso|chamo|falo; se cuida|cuide; durma|dorme bem; te amo; amo você|vc|vocês; amém|igualmente|idem; pra|para|p|a|pro? o|a? ` + you + ` ` + too + `; o mesmo pra|para ` + you + `
		see you|ya soon|later|tomorrow?; take care; you too; hasta luego|mañana|pronto`},
	{farewell | byThen, `até|té amanhã|` + weekdays + ` feira?; até semana|ano que vem`},
	{wish, `tenha|tenham|desejo|desejamos? um|uma? ` + good + ` natal|páscoa|ano|aniversário|niver|festas|feriado|feriadão|carnaval|férias|viagem|descanso|trabalho|vendas|semana|fds|findi|sorte|entradas|virada|réveillon|recuperação|#|` + weekdays + ` novo|feira?
		tenha|tenham|desejo|desejamos? um|uma? ` + good + ` fim|final|início|começo|resto|restinho de semana|ano|dia|tarde
		tenha|tenham|desejo|desejamos um|uma? ` + good + ` dia|tarde|noite; um|uma? ótimo|ótima|excelente|lindo|linda|abençoado|abençoada dia|tarde|noite
		feliz dia da|das|do|dos mães|pais|mulher|mulheres|crianças|namorados|amigo|professor|professores|avós|cliente; parabéns|felicidades|melhoras|sucesso; meus parabéns; tudo de bom; muitos anos de vida
		que? deus|jesus te|lhe|os|nos|a|o|vos? abençoe|abençoa|proteja|acompanhe|guarde|ilumine; fica|fique|fiquem|vai|vá|durma|dorme com deus
		que #|ano seja|traga|venha; que o|seu|este|esse novo? ano|dia|natal novo? seja|traga|venha
		happy new? year|birthday|holidays|easter; merry christmas; have a good|nice|great day|weekend|one; congrats|congratulations; god bless you?; feliz navidad|año|cumpleaños nuevo?; felices fiestas`},
	{assent, `ok|okay|okey|okei|oks|oki|okok|okzinho|ata|atá|combinado|combinada|combinadíssimo|combinadinho|fechado|fechou|certo|certinho|correto
		perfeito|perfeita|ótimo|ótima|show|top|joinha|maravilha|maravilhoso|excelente|legal|bacana|massa|boa|sussa
		entendi|entendido|entendo|compreendo|compreendi|saquei|ciente|anotado|anotei|aham|uhum|tá|tah|tabom|tabem|verdade|exato|exatamente|vdd
		` + is + ` bom|bem|certo|certinho|ótimo|joia|ok|combinado|perfeito|tranquilo|show assim?; muito|mto|mt bom|bem; bom demais; fica? combinado assim?; fechado assim; que bom|ótimo|legal|maravilha; ah|a sim|bom; show de bola; boa essa; de boa|boas|acordo|acuerdo
		sem problema|problemas|crise|pressa|estresse; não tem problema|pressa; pode deixar|crer; tudo|td? bem então; faz sentido; pois é; é verdade; isso aí; ainda bem; menos mal; graças a deus
		got it; sounds good|great; all right|good; no problem|worries; alright|great|perfect|cool|nice|noted|vale|dale|perfecto|genial|listo`},
	{praise, `recebido|recebida|recebidos|resolvido|amei|adorei|amamos|adoramos|arrasou|arrasaram|sensacional; todos|todo mundo? amou|amaram|adorou|adoraram
		amei|adorei|amamos|adoramos tudo; amei|adorei|amamos|adoramos o|a|os|as ` + goods + `|atendimento; gostei|gostamos muito|demais|bastante
		o|a|os|as ` + goods + ` ficou|ficaram|estava|estavam|tava uma|muito? ` + lovely + `; lindo|linda|lindos|delícia demais
		ficou|estava|tava tudo? muito|mto bom|boa; tava|estava? uma? delícia
		ficou|ficaram|estava|estavam|tava|que tudo? uma|muito? ` + lovely + `
		já? deu tudo? certo|certinho aqui|sim?; é|era|por só isso|hoje|enquanto; era só isso mesmo?
		não|no precisa? muito? obrigado|obrigada|obg|valeu|thanks|gracias`},
	{hello | night, `boa noite|noitinha|noit; boanoite|bn; good night; buenas noches`},
	{hello, `oi|oie|oiê|oizinho|olá|opa|alô|ei|eai|eae|salve|hey|hi|hello|hola|buenas; bom dia; bomdia|boatarde|bdia; boa tarde
		good morning|afternoon|evening; buenos días; buen día; buenas tardes`},
	{allWell, `tudo|td|tdo bem|bom|certo|certinho|joia|ok|ótimo|tranquilo`},
	{allGood, `blz|blza|beleza|belezinha|belê|joia|tranquilo|tranquila|suave|firmeza`},
	{yes, `sim|isso|claro|yes|si`},
	{outcome, `já? recebi|recebemos|chegou|chegaram|consegui|funcionou|resolveu|resolvi|ajudou sim? tudo? aqui? certo|certinho|direitinho|bem?; só isso`},
	{forWhat, `pelo|pela|pelos|pelas seu|sua|seus|suas? ` + kindly + `? ` + favours + `|` + goods + ` ` + kindly + `?; por tudo|hoje|ontem|enquanto|isso
		por toda|todo a|o? seu|sua? ` + favours + `; e ` + favours + `; de hoje|ontem; neste|nesse|deste|desse ano
		por me|nos? avisar|responder|ajudar|lembrar|atender|informar|esclarecer|explicar|confirmar|resolver|entender|enviar|mandar|retornar|compartilhar tão? rápido?; for everything; for the|your help|time|info|reply|update|support; por todo; por la|tu|su ayuda|atención`},
	{toYou, `pra|para|p|a|pro o|a? ` + you + ` nós|vocês|vcs?; aí|ae`},
	{title, `dona|seu|sr|sra|senhor|senhora|dr|dra|doutor|doutora|tia|tio|prof|professor|professora|pastor`},
	{joiner, `e|and|y`},
	{aside, `muito|muitíssimo|mt|mto|mtu|super|mesmo|msm|demais|então|viu|hein|ah|ahn|oh|own|nossa|eba|oba|uhul|ufa|hum|hm|sempre|novamente|né|` + too + `
		de novo|coração|verdade|sempre; mais uma vez; desde já; mesmo assim; de qualquer forma|jeito|maneira; so|very much; a lot
		meu|minha|meus|minhas? querido|querida|queridos|queridas|amigo|amiga|amigos|amigas|amigão|miga|amg|menina|meninas|amor|amores|amore|amada|amado|flor|linda|lindo|anjo|filho|filha|irmão|irmã|cara
		meu bem; mano|mana|moça|moço|chefe|parceiro|brother|bro|mãe|pai|vó|vizinho|vizinha|vizinhos|gente|pessoal|galera|família|grupo|turma|equipe|dear|guys|all|everyone
		você|vc|vocês|vcs é|são demais|dez|incrível|incríveis; ai que|ai; morri; pra|para nós; pra|para|a toda a equipe|família; e a|à|pra|para? toda? a? sua? família; e a|aos|os|pros todos? os? seus`},
	{wishing, `muita|muitas|muitos|cheio|cheia|repleto|repleta|de|com|que|seja|um|uma|o|a|paz|saúde|luz|alegria|alegrias|felicidade|prosperidade|realizações|conquistas|bênçãos|harmonia
		dia|ano|novo|vida|lar|casa|sua|nosso|abençoado|abençoada|iluminado|incrível|grandemente|atrasado|adiantado|você|vocês|vc|vcs|todos`},
})
